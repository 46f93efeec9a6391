# Writes the C file OUTPUT, in which html.h's page_files holds each of FILES. Run with cmake -P.
set(code "#include \"inspect/report/viewer/html.h\"\n\nconst page_file page_files[] = {\n")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "    {\"${name}\", (const char *)(const unsigned char[]){${bytes}0}},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}    {0}};\n")
