# A C compiler and the runtime are enough: nvcc is not needed.
cuda_dep = dependency('cuda', modules: ['cudart'], static: false, include_type: 'system',
                      required: get_option('cuda'))
cuda_programs = {}

if cuda_dep.found()
  foreach name : ['streams', 'table']
    program = executable('cuda_' + name, name + '.c', dependencies: [dlx_dep, cuda_dep])
    cuda_programs += {name: program}
    test('cuda ' + name, program, suite: ['examples', 'cuda', 'plain'])
  endforeach
endif
