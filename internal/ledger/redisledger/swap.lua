-- Moves a head, and stores its events and receipts. Returns 1 if this swap has
-- landed, now or before, and 0 if it lost.
local head, outbox, outboxSize, receipts, ages, swapped = unpack(KEYS)
local expected, state, record = ARGV[1], ARGV[2], ARGV[3]
local operation, operationLifetime = ARGV[4], ARGV[5]
local now, receiptLifetime, outboxLimit = ARGV[6], ARGV[7], ARGV[8]
-- The events follow, then pairs of resend key and receipt.
local firstEvent = 10
local firstReceipt = firstEvent + ARGV[9]

if (redis.call('HGET', head, 'sequence') or '0') ~= expected then
  return redis.call('EXISTS', swapped)
end

-- Redis rolls nothing back, so whatever can fail does so before anything changes:
-- these reads on a key of the wrong type, and only the first write on a full memory.
local takesEvents = hasRoom(outbox, outboxSize, outboxLimit)
redis.call('HLEN', receipts)
local expired = redis.call('ZRANGEBYSCORE', ages, '-inf', now - receiptLifetime, 'LIMIT', 0, #ARGV - firstReceipt + 16)

redis.call('HSET', head, 'state', state, 'record', record)
redis.call('HINCRBY', head, 'sequence', 1)
if operation ~= '' then
  redis.call('SET', swapped, '', 'PX', operationLifetime)
end
if takesEvents then
  for i = firstEvent, firstReceipt - 1 do
    addEvent(outbox, outboxSize, ARGV[i])
  end
end

-- Pruning outpaces adding, so the receipts never outgrow their busiest day.
for _, key in ipairs(expired) do
  redis.call('HDEL', receipts, key)
  redis.call('ZREM', ages, key)
end
for i = firstReceipt, #ARGV, 2 do
  redis.call('HSET', receipts, ARGV[i], ARGV[i + 1])
  redis.call('ZADD', ages, now, ARGV[i])
end
if firstReceipt <= #ARGV then
  redis.call('PEXPIRE', receipts, receiptLifetime)
  redis.call('PEXPIRE', ages, receiptLifetime)
end
return 1
