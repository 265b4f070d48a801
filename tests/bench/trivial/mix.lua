-- Makes wrk send what rook sends here. The argument is the percentage of POSTs; the rest are GETs.
local requests = {}
local sent = 0

function init(args)
  local post = wrk.format("POST", "/items/1", {["Content-Type"] = "application/json"},
                          '{"quantity":500}')
  local get = wrk.format("GET", "/items/1")
  for i = 1, 100 do
    requests[i] = i <= tonumber(args[1]) and post or get
  end
end

function request()
  sent = sent + 1
  return requests[sent % 100 + 1]
end
