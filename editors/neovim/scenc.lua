-- Sets up scenc in Neovim 0.7 or later. Load it from init.lua, with the rest of this folder beside it:
--
--   dofile("/path/to/scenc/editors/neovim/scenc.lua")

if vim.g.loaded_scenc then
  return
end
vim.g.loaded_scenc = true

local function parent(path)
  return vim.fn.fnamemodify(path, ":h")
end

-- Neovim finds the syntax file and the buffer's options through 'runtimepath'.
local here = parent(vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p"))
if not vim.tbl_contains(vim.api.nvim_list_runtime_paths(), here) then
  vim.opt.runtimepath:append(here)
end

local function exists(path)
  return vim.fn.getftype(path) ~= ""
end

local function is_suite(folder)
  return exists(folder .. "/suite.yaml")
end

local function is_repository(folder)
  return exists(folder .. "/.git")
end

-- The suites under `scenarios/` may keep their phrasebooks in a folder beside it.
local function holds_suites(folder)
  local scenarios = folder .. "/scenarios"
  if vim.fn.isdirectory(scenarios) == 0 then
    return false
  end
  for _, name in ipairs(vim.fn.readdir(scenarios)) do
    if is_suite(scenarios .. "/" .. name) then
      return true
    end
  end
  return false
end

local function nearest_folder(path, accepts)
  while parent(path) ~= path do
    path = parent(path)
    if accepts(path) then
      return path
    end
  end
end

local function suite_folder(file)
  return nearest_folder(file, is_suite) or nearest_folder(file, holds_suites)
end

local function on_attach(_, buffer)
  -- Newer versions set this by themselves.
  if vim.fn.has("nvim-0.8") == 0 and vim.bo[buffer].filetype == "scenc" then
    vim.bo[buffer].formatexpr = "v:lua.vim.lsp.formatexpr()"
  end
  if vim.bo[buffer].omnifunc == "" then
    vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
  end
  if vim.fn.has("nvim-0.10") == 1 then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
end

-- One server handles every suite, so all buffers share this client.
local client_id
local warned = false

local function attach(buffer, file)
  if client_id then
    vim.lsp.buf_attach_client(buffer, client_id)
    return
  end
  if vim.fn.executable("scenc") == 0 then
    if not warned then
      vim.notify("scenc: cannot find `scenc`; put it on your PATH to get the language server", vim.log.levels.WARN)
    end
    warned = true
    return
  end
  local config = {
    name = "scenc",
    cmd = { "scenc", "lsp" },
    root_dir = nearest_folder(file, is_repository) or suite_folder(file) or parent(file),
    on_attach = on_attach,
    -- After a crash, the next buffer or `:edit` starts a new server.
    on_exit = function()
      client_id = nil
    end,
  }
  if vim.fn.has("nvim-0.10") == 1 then
    client_id = vim.lsp.start(config, { bufnr = buffer })
  else
    client_id = vim.lsp.start_client(config)
    if client_id then
      vim.lsp.buf_attach_client(buffer, client_id)
    end
  end
end

local group = vim.api.nvim_create_augroup("scenc", {})

vim.api.nvim_create_autocmd({ "BufNewFile", "BufRead" }, { group = group, pattern = "*.scn", command = "setlocal filetype=scenc" })

vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = { "scenc", "yaml" },
  callback = function(event)
    local buffer = tonumber(event.buf)
    local file = vim.api.nvim_buf_get_name(buffer)
    -- The server finds a suite by path, so previews and buffers with no file are of no use to it.
    if file == "" or file:find("^%a[%w+.-]*://") or vim.bo[buffer].buftype ~= "" then
      return
    end
    if event.match == "scenc" or vim.fn.fnamemodify(file, ":t") == "suite.yaml" or suite_folder(file) then
      attach(buffer, file)
    end
  end,
})
