# Each example checks its own result, so running it is its test.
foreach name : ['quickstart', 'versions', 'strides', 'bools', 'batches', 'records', 'table']
  test(name, executable(name, name + '.c', dependencies: dlx_dep), suite: 'examples')
endforeach

if host_machine.system() != 'windows'
  test('threads',
       executable('threads', 'threads.c',
                  dependencies: [dlx_dep, dependency('threads'),
                                 dependency('openmp', required: false)]),
       env: {'OMP_NUM_THREADS': '3'}, suite: 'examples')
endif

blas_dep = dependency('openblas', required: false, include_type: 'system')
if blas_dep.found()
  test('matmul', executable('matmul', 'matmul.c', dependencies: [dlx_dep, blas_dep]),
       env: {'OPENBLAS_NUM_THREADS': '1'}, suite: 'examples')
else
  # Meson reports the exit status 77 as a skip.
  test('matmul, which needs OpenBLAS', find_program('python3'), args: ['-c', 'exit(77)'],
       suite: 'examples')
endif

subdir('cuda')
