package credential_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/credential"
)

func TestASilentConnectionDoesNotHoldUpRevocations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		revocations := credential.NewRevocations(func(ctx context.Context, _ int64) (models.Revocations, error) {
			<-ctx.Done()
			return models.Revocations{}, ctx.Err()
		}, time.Now)
		assert.ErrorIs(t, revocations.Refresh(t.Context()), context.DeadlineExceeded)
	})
}
