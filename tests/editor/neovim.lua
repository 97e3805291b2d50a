-- Uses each feature through Neovim's own client, and writes what it saw to the file $SEEN as JSON.

local PATIENCE = 60000
local seen = {}

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

local function open(file)
  vim.cmd("edit " .. file)
  assert(vim.wait(PATIENCE, function()
    local _, client = next(vim.lsp.buf_get_clients(0))
    return client and client.initialized
  end), "no server for " .. file)
end

-- Puts the cursor just after this text.
local function go_after(text)
  for number, line in ipairs(lines()) do
    local _, last = line:find(text, 1, true)
    if last then
      return vim.api.nvim_win_set_cursor(0, { number, last })
    end
  end
  error("not found: " .. text)
end

local function ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(), more or {})
  local _, response = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE)))
  return assert(response.result, vim.inspect(response))
end

local function diagnostics(count)
  assert(vim.wait(PATIENCE, function()
    return #vim.diagnostic.get(0) == count
  end), vim.inspect(vim.diagnostic.get(0)))
  return vim.diagnostic.get(0)
end

-- The file's name, and its line from the place onwards.
local function places(locations)
  return vim.tbl_map(function(item)
    return { vim.fn.fnamemodify(item.filename, ":t"), item.text:sub(item.col) }
  end, vim.lsp.util.locations_to_items(locations, "utf-16"))
end

local function labels(items)
  return vim.tbl_map(function(item)
    return item.label or item.name
  end, items)
end

local function drive()
  vim.o.hidden = true
  open("scenarios.scn")
  seen.filetype = vim.bo.filetype

  vim.cmd("%s/black/blak/")
  local fault = diagnostics(1)[1]
  seen.marked = lines()[fault.lnum + 1]:sub(fault.col + 1, fault.end_col)
  go_after('"Ann", bl')
  seen.completion = labels(ask("completion"))
  vim.cmd("%s/blak/black/")
  diagnostics(0)

  go_after('😀"); po')
  seen.hover = ask("hover").contents.value
  seen.definitions = places(ask("definition"))
  seen.outline = labels(ask("documentSymbol"))
  local whole = { start = { line = 0, character = 0 }, ["end"] = { line = #lines(), character = 0 } }
  seen.hints = labels(ask("inlayHint", { position = vim.NIL, range = whole }))

  open("templates/zh.yaml")
  go_after("🪧{{ no")
  seen.references = places(ask("references", { context = { includeDeclaration = true } }))
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "banner" }), "utf-16")
  vim.cmd("g/quiet/d")

  open("scenarios.scn")
  diagnostics(1)
  go_after('🌅"); remark qu')
  local fix = ask("codeAction", { range = vim.lsp.util.make_range_params().range, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
  vim.cmd([[%s/😀")/😀"   )/]])
  vim.lsp.util.apply_text_edits(ask("formatting"), vim.api.nvim_get_current_buf(), "utf-16")

  open("suite.yaml")
  go_after("换人, base: tw")
  seen.base = places(ask("definition"))
  vim.cmd("wall")
end

local worked, why = xpcall(drive, debug.traceback)
seen.failure = not worked and why or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, vim.env.SEEN)
vim.cmd("qall!")
