-- Removes a repository's older events. A stream keeps the bytes of deleted entries while
-- their neighbours live, so this empties it and adds the other events again.
local outbox, size = unpack(KEYS)
local group, repo, before = ARGV[1], ARGV[2], tonumber(ARGV[3])

local entries = redis.call('XRANGE', outbox, '-', '+')
redis.call('XTRIM', outbox, 'MAXLEN', 0)
redis.call('DEL', size)
for _, entry in ipairs(entries) do
  redis.call('XACK', outbox, group, entry[1])
  local event = cjson.decode(entry[2][2])
  if event.repo ~= repo or event.version >= before then
    addEvent(outbox, size, entry[2][2])
  end
end
return 0
