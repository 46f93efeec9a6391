glassmm_add_pytests()
glassmm_add_inspect_tests()
