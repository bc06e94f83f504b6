package dynamo

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
)

// Fault is something that DynamoDB does to a call now and then, and that no stand-in does by itself.
type Fault int

// Only LostReply and Late change anything, and a Throttled batch, which is written in part.
const (
	None Fault = iota
	Throttled
	// Collided means that the call met another's transaction.
	Collided
	ServerError
	// LostReply cuts the connection after the call has taken effect.
	LostReply
	// Late cuts the connection, and lets the call take effect after the next one.
	Late
)

// Inject has choose pick each later call's fault. Calls of choose do not overlap.
func (s *Server) Inject(choose func(operation string) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choose = choose
}

// Sometimes gives one call in so many a fault. It spares the faults that would deliver an event twice, which is allowed but hard to test around.
func Sometimes(seed uint64, oneIn int) func(operation string) Fault {
	random := rand.New(rand.NewPCG(seed, 23))
	return func(operation string) Fault {
		worst := LostReply
		switch operation {
		case "TransactWriteItems":
			worst = Late
		case "BatchWriteItem":
			worst = ServerError
		}
		if random.IntN(oneIn) > 0 {
			return None
		}
		return Throttled + Fault(random.IntN(int(worst)))
	}
}

// withFaults returns a zero reply to cut the connection.
func (s *Server) withFaults(operation string, request object) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	perform := func() reply { return s.perform(operation, request) }
	earlier := s.late
	s.late = nil
	defer func() {
		for _, arrive := range earlier {
			arrive()
		}
	}()
	fault := None
	if s.choose != nil {
		fault = s.choose(operation)
	}
	switch {
	case fault == None:
		return perform()
	case fault == ServerError:
		return reply{http.StatusInternalServerError, refusal("InternalServerError", nil).body}
	case fault == LostReply:
		perform()
		return reply{}
	case fault == Late:
		s.late = append(s.late, perform)
		return reply{}
	case strings.HasPrefix(operation, "Transact"):
		return cancellation(request, map[Fault]string{Throttled: "ThrottlingError", Collided: "TransactionConflict"}[fault])
	case operation == "BatchWriteItem":
		return s.performHalf(request)
	case fault == Collided && operation != "GetItem" && strings.HasSuffix(operation, "Item"):
		return refusal("TransactionConflictException", nil)
	}
	return refusal("ProvisionedThroughputExceededException", nil)
}

func cancellation(request object, code string) reply {
	reasons := slices.Repeat([]object{{"Code": "None"}}, len(request["TransactItems"].([]any)))
	reasons[0] = object{"Code": code}
	return refusal("TransactionCanceledException", object{"CancellationReasons": reasons})
}

func (s *Server) performHalf(request object) reply {
	items := request["RequestItems"].(object)[Table].([]any)
	if len(items) == 1 {
		return refusal("ThrottlingException", nil)
	}
	if half := s.perform("BatchWriteItem", object{"RequestItems": object{Table: items[:len(items)/2]}}); half.status != http.StatusOK {
		return half
	}
	return success(object{"UnprocessedItems": object{Table: items[len(items)/2:]}})
}
