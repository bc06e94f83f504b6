package worker

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAStuckChildDiesWithItsParent(t *testing.T) {
	child, err := exec.Command(os.Args[0], "parent").Output()
	require.NoError(t, err)
	require.Regexp(t, `^\d+$`, string(child))
	require.Eventually(t, func() bool {
		status, err := os.ReadFile("/proc/" + string(child) + "/status")
		return err != nil || strings.Contains(string(status), "zombie")
	}, time.Minute, 5*time.Millisecond)
}
