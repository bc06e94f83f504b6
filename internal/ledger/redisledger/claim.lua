-- Hands a consumer abandoned entries, then new ones. Returns pairs of id and event.
local outbox = KEYS[1]
local group, consumer, limit, takeOver = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]

-- This fails, as it should, on every call but the first.
redis.pcall('XGROUP', 'CREATE', outbox, group, '0', 'MKSTREAM')

local claimed = {}
local function add(entries)
  for _, entry in ipairs(entries) do
    if entry then
      table.insert(claimed, entry[1])
      table.insert(claimed, entry[2][2])
    end
  end
end

-- XAUTOCLAIM would stop at a run of entries that are still being worked on.
for _, pending in ipairs(redis.call('XPENDING', outbox, group, 'IDLE', takeOver, '-', '+', limit)) do
  add(redis.call('XCLAIM', outbox, group, consumer, 0, pending[1]))
end
local room = limit - #claimed / 2
local fresh = room > 0 and redis.call('XREADGROUP', 'GROUP', group, consumer, 'COUNT', room, 'STREAMS', outbox, '>')
if fresh then
  add(fresh[1][2])
end

-- Redis never forgets a consumer by itself, and every restart brings a new name.
if #claimed == 0 then
  for _, fields in ipairs(redis.call('XINFO', 'CONSUMERS', outbox, group)) do
    local name, holds, idle = fields[2], fields[4], fields[6]
    if name ~= consumer and holds == 0 and idle > tonumber(takeOver) then
      redis.call('XGROUP', 'DELCONSUMER', outbox, group, name)
    end
  end
end
return claimed
