package formats_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestARepositoryOfTheFirstReleaseGetsItsStoredBytesAndTheirLimits(t *testing.T) {
	t.Parallel()
	dir, known := unpack(t, "testdata/1.tar.gz")
	admin := harness.Start(t, harness.Options{Data: filepath.Join(dir, "data")}).As(known.Admin)
	before := harness.Decode[models.Contract](admin.Do("GET", files+"/contract", nil))
	assert.Equal(t, []int64{1 << 40, 50 << 30}, []int64{before.MaxStoredBytes, before.MaxRunBytes})
	assert.Greater(t, before.Usage.StoredBytes, before.Usage.LFSBytes)

	admin.Do("PUT", files+"/file?path=new.png", make([]byte, 100_000)).Want(http.StatusOK)
	after := harness.Decode[models.Contract](admin.Do("GET", files+"/contract", nil))
	assert.InDelta(t, before.Usage.StoredBytes+100_000, after.Usage.StoredBytes, 5000)
}
