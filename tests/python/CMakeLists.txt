# pip builds the extension. It is compiled here too, to hold it to the project's warnings and static analysis.
execute_process(COMMAND ${GLASSMM_PYTHON} -c "import sysconfig; print(sysconfig.get_path('include'), end='')"
                OUTPUT_VARIABLE python_headers COMMAND_ERROR_IS_FATAL ANY)
add_library(python_extension OBJECT ${PROJECT_SOURCE_DIR}/python/module.c ${PROJECT_SOURCE_DIR}/python/stack.c)
target_include_directories(python_extension PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(python_extension SYSTEM PRIVATE ${python_headers})

if(NOT GLASSMM_SANITIZE)
  glassmm_add_pytests()
endif()
