std = "luajit+love"
max_line_length = 160
-- conf.lua gives the bridge's files these.
read_globals = { "use", "socket", "ffi", "bit", "utf8" }
-- The bridge's work is to replace LÖVE's functions and Lua's.
files["engine/*.lua"] = { globals = { "love", "package", "socket" } }
files["testdata"] = { allow_defined = true, unused = false, ignore = { "131" } }
