# Each example checks its own result, so running it is its test.
foreach name : ['quickstart', 'versions', 'strides', 'bools']
  test(name, executable(name, name + '.c', dependencies: dlx_dep), suite: 'examples')
endforeach
