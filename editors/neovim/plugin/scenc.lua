-- Runs when the folder above is on 'runtimepath', as a plugin manager puts it.
dofile(vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h") .. "/scenc.lua")
