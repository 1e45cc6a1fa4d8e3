# Each example checks its own result, so running it is its test.
foreach name : ['quickstart', 'versions', 'strides', 'bools']
  test(name, executable(name, name + '.c', dependencies: dlx_dep), suite: 'examples')
endforeach

if host_machine.system() != 'windows'
  test('threads',
       executable('threads', 'threads.c',
                  dependencies: [dlx_dep, dependency('threads'),
                                 dependency('openmp', required: false)]),
       env: {'OMP_NUM_THREADS': '3'}, suite: 'examples')
endif

subdir('cuda')
