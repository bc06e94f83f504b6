-- Takes the first entries off the outbox, and adds them again at its end, apart from a repository's older
-- events. A stream keeps the bytes of a deleted entry while its neighbours live, so they all have to move.
-- Returns 1 if it must run again.
local outbox, size = unpack(KEYS)
local group, repo, before, lastOld, limit = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4], ARGV[5]

-- The last old entry has new neighbours, so one more run follows the one that takes it.
local hadOld = #redis.call('XRANGE', outbox, '-', lastOld, 'COUNT', 1) > 0
local entries = redis.call('XRANGE', outbox, '-', '+', 'COUNT', limit)
local kept, bytes = {}, 0
for _, entry in ipairs(entries) do
  local event = cjson.decode(entry[2][2])
  if event.repo ~= repo or event.version >= before then
    table.insert(kept, entry[2][2])
  end
  bytes = bytes + #entry[2][2]
end

for _, entry in ipairs(entries) do
  redis.call('XDEL', outbox, entry[1])
  redis.call('XACK', outbox, group, entry[1])
end
local tookAll = redis.call('XLEN', outbox) == 0
if not tookAll then
  redis.call('DECRBY', size, bytes)
elseif #kept > 0 then
  -- While the slot moves, a script cannot bring back a key that it has deleted.
  redis.call('SET', size, 0)
else
  redis.call('DEL', size)
end
for _, event in ipairs(kept) do
  addEvent(outbox, size, event)
end
return (hadOld and not tookAll) and 1 or 0
