if has_numpy
  test('numpy', test_python, args: ['-m', 'pytest', meson.current_source_dir()],
       env: {'DLX_TEST_LIBRARY': test_library_shared.full_path()},
       depends: test_library_shared, suite: 'python', timeout: 300)
elif tests.enabled()
  error('the NumPy harness needs NumPy 2.1 or later, ml_dtypes and pytest; tests/run installs them')
endif
