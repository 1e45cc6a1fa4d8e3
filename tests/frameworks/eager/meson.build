# The tests of examples/eager_runtime that need no framework but NumPy.
if not (has_numpy and dlpack_dep.found() and host_machine.system() == 'linux')
  subdir_done()
endif
python_folder = run_command(test_python, '-c', 'import sysconfig; print(sysconfig.get_path("include"))',
                            check: true).stdout().strip()
python_arguments = ['-isystem', python_folder]
if meson.is_cross_build() or not (
    test_compiler.has_header('Python.h', args: python_arguments) and
    test_compiler.has_header_symbol('dlpack/dlpack.h', 'DLPackExchangeAPI', dependencies: dlpack_dep))
  message('the Python extensions are left out: their tests need Python.h, and dlpack.h 1.3 or later')
  subdir_done()
endif

eager_folder = meson.project_source_root() / 'examples' / 'eager_runtime'
eager_sources = []
foreach name : ['allocator', 'ops', 'module']
  eager_sources += eager_folder / name + '.c'
endforeach
eager_common = static_library('eager_common', eager_sources, c_args: python_arguments, pic: true,
                              dependencies: dlx_dep)
eager_module = shared_module('eager', eager_folder / 'device.c', link_whole: eager_common,
                             name_prefix: '', dependencies: dlx_dep)

eager_path = [meson.current_source_dir(), meson.current_source_dir() / '..']
eager_environment = environment()
eager_environment.set('PYTHONPATH', meson.current_build_dir(), eager_path)
test('eager runtime', test_python,
     args: ['-m', 'pytest', meson.current_source_dir(), '--ignore', meson.current_source_dir() / 'cuda'],
     env: eager_environment, depends: eager_module, suite: 'python', timeout: 300)
test('eager runtime demo', test_python, args: [eager_folder / 'demo.py'],
     env: eager_environment, depends: eager_module, suite: 'python', timeout: 120)

if is_variable('cuda_standin')
  subdir('cuda')
endif
