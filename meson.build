project('dlx', 'c', license: 'MIT', meson_version: '>=1.0',
        default_options: ['c_std=c99', 'warning_level=3'])

dlx_include = include_directories('.')
dlx_dep = declare_dependency(include_directories: dlx_include)

tests = get_option('tests').disable_auto_if(meson.is_subproject())
if tests.allowed()
  subdir('examples')
  subdir('tests')
endif
