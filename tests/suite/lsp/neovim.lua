-- What a user does in main.kal. It works from Neovim 0.7 on.

local function await(what, test)
  assert(vim.wait(60000, test, 20), "no " .. what .. ": " .. vim.inspect(vim.diagnostic.get(0)))
end

local function ask(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, response = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return assert(response.result, vim.inspect(response))
end

local function shows(label)
  local has_hints = vim.fn.has("nvim-0.11") == 1
  for _, own in ipairs(has_hints and vim.lsp.inlay_hint.get({ bufnr = 0 }) or vim.diagnostic.get(0)) do
    if (has_hints and own.inlay_hint.label or own.message) == label then
      return true
    end
  end
  return false
end

local function session()
  await("problem", function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline(problem.lnum + 1):sub(problem.col + 1, problem.end_col) == "tkae")

  local position = { line = 1, character = 14 }
  local fix = ask("codeAction", { range = { start = position, ["end"] = position }, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
  await("end of the problem", function() return #vim.diagnostic.get(0) == 0 end)
  assert(ask("hover", { position = position }).contents.value:find("Take one or two.", 1, true))

  vim.lsp.util.apply_workspace_edit(ask("rename", { position = position, newName = "pile" }), "utf-16")
  vim.cmd("silent wall")
  await("value", function() return shows("⇒ 2") end)

  vim.cmd("normal! Go1 +")
  await("new problem", function() return #vim.diagnostic.get(0) == 1 and not shows("⇒ 2") end)
end

vim.schedule(function()
  local is_fine, complaint = pcall(session)
  io.stderr:write(tostring(complaint))
  vim.cmd(is_fine and "qall!" or "cquit!")
end)
