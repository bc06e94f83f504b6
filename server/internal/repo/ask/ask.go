// Package ask answers a question from one version of a repository, with a language model. An explorer model finds
// the pages, another call answers from them, and the server checks each quotation. The models are given only
// reads, made with the caller's own grant, so no text in a document can make them write or see more.
package ask

import (
	"context"
	"errors"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/read"
)

const (
	// DefaultTime is how long one question may take. The explorer gets explorerShare of it.
	DefaultTime   = 2 * time.Minute
	explorerShare = 0.6

	noAnswer = "The files do not answer the question."
)

// Config names an endpoint that speaks OpenAI's chat completions API. Without a URL, every question is refused.
type Config struct {
	URL, Model, Key string
	Time            time.Duration
}

// Service is safe for concurrent use.
type Service struct {
	config Config
	reads  *read.Service
}

// New returns a service that reads through reads.
func New(config Config, reads *read.Service) *Service {
	if config.Time == 0 {
		config.Time = DefaultTime
	}
	return &Service{config: config, reads: reads}
}

// Question is one that has been admitted, and whose version is fixed.
type Question struct {
	// Version is the one that will be read.
	Version int64

	text    string
	config  Config
	library *library
}

// Prepare refuses what can be refused before any model is called.
func (s *Service) Prepare(ctx context.Context, grant access.Grant, request models.AskRequest) (*Question, error) {
	if s.config.URL == "" {
		return nil, problem.New(problem.NoModel, "this server has no language model to answer with").WithHint(
			"Its operator can start bothyd with --model-url and --model, and any key in BOTHYD_MODEL_KEY. Explore finds the relevant pages without one.")
	}
	files, err := openLibrary(ctx, s.reads, grant, request)
	if err != nil {
		return nil, err
	}
	return &Question{Version: files.version, text: request.Question, config: s.config, library: files}, nil
}

// Answer calls progress before each step.
func (q *Question) Answer(ctx context.Context, progress func(models.AskProgress)) (models.Answer, error) {
	done, err := budget.Turn(ctx, budget.Asking)
	if err != nil {
		return models.Answer{}, err
	}
	defer done()
	began := time.Now()
	timed, cancel := context.WithTimeout(ctx, q.config.Time)
	defer cancel()

	result := models.Answer{Answer: noAnswer, Citations: []models.Citation{}, Version: q.Version}
	llm := newModel(q.config, &result.Usage)
	e := explorer{model: llm, library: q.library, progress: progress, usage: &result.Usage}
	sources, err := e.explore(timed, q.text, time.Duration(explorerShare*float64(q.config.Time)))
	if err == nil && len(sources) > 0 {
		progress(models.AskProgress{Step: "answer"})
		err = answer(timed, llm, q.text, sources, &result)
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = problem.New(problem.ModelFailed, "the model did not answer within %v", q.config.Time).
			WithHint("Try again, or use explore. The server's operator can allow more time with --model-time.")
	}
	result.Unread, result.Usage.Milliseconds = q.library.unread, time.Since(began).Milliseconds()
	return result, err
}
