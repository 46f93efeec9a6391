glassmm_add_pytests()
