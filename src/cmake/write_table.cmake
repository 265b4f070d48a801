# Writes the FILES under FOLDER to TABLE, for rook_embed_table.
set(table "")
foreach(file IN LISTS FILES)
  file(READ ${FOLDER}/${file} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND table "{\"${file}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${TABLE} "${table}")
