package smarthttp

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"

	"bothy.example/bothy/server/internal/repo/gitstore"
)

// maxCommandBytes bounds all that comes before a push's pack.
const maxCommandBytes = 1 << 20

// pushRequest is what comes before the pack. go-git's decoder refuses what stock
// Git sends from a shallow clone.
type pushRequest struct {
	commands     []command
	capabilities []string
	options      []string
}

type command struct {
	old, new gitstore.ID
	ref      string
}

func (p pushRequest) has(capability string) bool { return slices.Contains(p.capabilities, capability) }

// readPushRequest leaves the body at the start of the pack.
func readPushRequest(body io.Reader) (pushRequest, error) {
	var request pushRequest
	scanner := pktline.NewScanner(io.LimitReader(body, maxCommandBytes))
	lines, err := readSection(scanner)
	if err != nil {
		return request, err
	}
	for _, line := range lines {
		if strings.HasPrefix(line, "shallow ") {
			// A push builds on the head, so it does not matter where the client's history ends.
			continue
		}
		line, capabilities, _ := strings.Cut(line, "\x00")
		request.capabilities = append(request.capabilities, strings.Fields(capabilities)...)
		parsed, err := parseCommand(line)
		if err != nil {
			return request, err
		}
		request.commands = append(request.commands, parsed)
	}
	if request.has("push-options") {
		request.options, err = readSection(scanner)
	}
	return request, err
}

func readSection(scanner *pktline.Scanner) (lines []string, err error) {
	for scanner.Scan() {
		if len(scanner.Bytes()) == 0 {
			return lines, nil
		}
		lines = append(lines, strings.TrimSuffix(string(scanner.Bytes()), "\n"))
	}
	return nil, errors.Join(errors.New("the commands do not end"), scanner.Err())
}

func parseCommand(line string) (command, error) {
	fields := strings.Fields(line)
	if len(fields) != 3 || len(fields[2]) > 1024 {
		return command{}, fmt.Errorf("%.100q is no push command", line)
	}
	old, oldErr := gitstore.ParseID(fields[0])
	updated, newErr := gitstore.ParseID(fields[1])
	return command{old: old, new: updated, ref: fields[2]}, errors.Join(oldErr, newErr)
}
