-- This goes before each script that adds events. The outbox's size is kept in a key of its own.
local function hasRoom(outbox, size, limit)
  return redis.call('XLEN', outbox) == 0 or tonumber(redis.call('GET', size) or 0) < tonumber(limit)
end

local function addEvent(outbox, size, event)
  redis.call('XADD', outbox, '*', 'event', event)
  redis.call('INCRBY', size, #event)
end
