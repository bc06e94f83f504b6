package browse

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/textcode"
)

// knownQuestion has no Answer if the files do not answer it.
type knownQuestion struct{ Question, Answer, Path string }

// scores counts questions by how ask did. Each is in one of the first four.
type scores struct {
	// Right counts answers that have the known answer's words, and no answer where none is known.
	Right int `json:"right"`
	// Different counts other answers, which may be wrong or only worded differently.
	Different  int `json:"different"`
	Unanswered int `json:"unanswered"`
	Failed     int `json:"failed"`
	// CitedPath counts answers that cite the known file.
	CitedPath int             `json:"cited_path"`
	Usage     models.AskUsage `json:"usage"`
}

func score(ctx context.Context, sh *shell.Shell, repo *bothy.Repo, request models.AskRequest, file string) error {
	questions, err := readQuestions(sh.Dir, file)
	if err != nil {
		return err
	}
	var total scores
	for _, known := range questions {
		request.Question = known.Question
		answer, err := repo.Ask(ctx, request, nil)
		if bothy.HasCode(err, bothy.CodeModelFailed) {
			total.Failed++
			sh.Notef("failed: %s\n", phrase.Line(err.Error()))
			continue
		} else if err != nil {
			return err
		}
		request.Version = &answer.Version
		total.add(known, answer)
	}
	return sh.Result(total, func() {
		sh.Printf("%s: %d right, %d different, %d unanswered, %d failed; %d cite the known file\n%s\n",
			phrase.Count(len(questions), "question"), total.Right, total.Different, total.Unanswered, total.Failed, total.CitedPath, cost(total.Usage))
	})
}

func readQuestions(dir, file string) ([]knownQuestion, error) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text, _ := textcode.Decode(content)
	var set struct{ Questions []knownQuestion }
	const form = `Write it as {"questions": [{"question": "...", "answer": "...", "path": "..."}]}.`
	if err := json.Unmarshal(text, &set); err != nil {
		return nil, shell.Usagef("%s is not a file of questions: %v", file, err).WithHint("%s", form)
	}
	if len(set.Questions) == 0 || slices.ContainsFunc(set.Questions, func(q knownQuestion) bool { return q.Question == "" }) {
		return nil, shell.Usagef("%s has no questions, or an empty one", file).WithHint("%s", form)
	}
	return set.Questions, nil
}

func (s *scores) add(known knownQuestion, answer models.Answer) {
	switch {
	case !answer.Answered && known.Answer == "", answer.Answered && known.Answer != "" && strings.Contains(wordsOf(answer.Answer), wordsOf(known.Answer)):
		s.Right++
	case answer.Answered:
		s.Different++
	default:
		s.Unanswered++
	}
	if slices.ContainsFunc(answer.Citations, func(c models.Citation) bool { return c.Path == known.Path }) {
		s.CitedPath++
	}
	s.Usage.ModelCalls += answer.Usage.ModelCalls
	s.Usage.ToolCalls += answer.Usage.ToolCalls
	s.Usage.BytesRead += answer.Usage.BytesRead
	s.Usage.InputTokens += answer.Usage.InputTokens
	s.Usage.OutputTokens += answer.Usage.OutputTokens
	s.Usage.Milliseconds += answer.Usage.Milliseconds
}

// wordsOf puts a space around each word, so that "5" is not found in "250". Each Chinese character is a word.
func wordsOf(text string) string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(spaced.String()), " ") + " "
}
