# What pkg-config and CMake read. Nothing here depends on the machine, so it goes below datadir.
datadir = get_option('datadir')
includedir = get_option('includedir')

import('pkgconfig').generate(name: 'dlx', description: 'Hands DLPack tensors between frameworks',
                             install_dir: datadir / 'pkgconfig')

# A path from the package file to the headers lets the installed tree be moved.
cmake_folder = datadir / 'cmake' / 'dlx'
fs = import('fs')
if fs.is_absolute(datadir) or fs.is_absolute(includedir)
  headers = get_option('prefix') / includedir
else
  headers = '${CMAKE_CURRENT_LIST_DIR}'
  foreach part : fs.as_posix(cmake_folder).split('/')
    if part not in ['', '.']
      headers = headers / '..'
    endif
  endforeach
  headers = headers / includedir
endif

# From templates, because Meson's cmake module would need CMake in order to install dlx.
foreach name : ['dlxConfig.cmake', 'dlxConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, install_dir: cmake_folder,
                 configuration: {'HEADERS': headers, 'VERSION': meson.project_version()})
endforeach
