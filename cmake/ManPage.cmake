# A script: fills TEMPLATE with what the PROGRAM says of its options, and leaves it compressed as PAGE.gz.
execute_process(COMMAND ${PROGRAM} --manual OUTPUT_VARIABLE COMMANDS OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
configure_file(${TEMPLATE} ${PAGE} @ONLY)
execute_process(COMMAND gzip -9 --no-name --force ${PAGE} COMMAND_ERROR_IS_FATAL ANY)
