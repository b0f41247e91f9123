-- Sends one kind of request. In its path and body, @T is one of the tables and @U is a new name.
local method, path, body, tables, stamp
local sent, reads = 0, {}

function init(arguments)
  method, path, body, tables, stamp = unpack(arguments)
  tables = tonumber(tables)
end

local function build(table)
  local names = {T = "t" .. table, U = stamp .. sent}
  return wrk.format(method, (path:gsub("@(%u)", names)), nil, body ~= "" and (body:gsub("@(%u)", names)) or nil)
end

function request()
  sent = sent + 1
  local table = math.random(0, tables - 1)
  if body ~= "" or path:find("@U") then
    return build(table)
  end
  reads[table] = reads[table] or build(table)
  return reads[table]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format("done %d %d %d %d\n", summary.requests, summary.duration, latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
