-- Deletes entries, and takes their bytes off the outbox's size.
local outbox, size = unpack(KEYS)
local group = ARGV[1]

for i = 2, #ARGV do
  local entry = redis.call('XRANGE', outbox, ARGV[i], ARGV[i])[1]
  redis.call('XACK', outbox, group, ARGV[i])
  if entry then
    redis.call('XDEL', outbox, ARGV[i])
    redis.call('DECRBY', size, #entry[2][2])
  end
end
-- This also corrects a size that never counted the events of an earlier release.
if redis.call('XLEN', outbox) == 0 then
  redis.call('DEL', size)
end
return 0
