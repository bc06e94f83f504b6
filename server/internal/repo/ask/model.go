package ask

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

const (
	maxAttempts = 4
	firstPause  = 500 * time.Millisecond
)

// model calls the endpoint for one question, and counts what that costs.
type model struct {
	client *openai.Client
	name   string
	usage  *models.AskUsage
}

func newModel(config Config, usage *models.AskUsage) *model {
	settings := openai.DefaultConfig(config.Key)
	settings.BaseURL = strings.TrimSuffix(strings.TrimSuffix(config.URL, "/"), "/chat/completions")
	// A redirect would take the files somewhere that the operator did not name.
	settings.HTTPClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &model{client: openai.NewClientWithConfig(settings), name: config.Model, usage: usage}
}

// complete tries again while the endpoint is busy or away.
func (m *model) complete(ctx context.Context, request openai.ChatCompletionRequest) (openai.ChatCompletionMessage, error) {
	request.Model = m.name
	for attempt := 1; ; attempt++ {
		reply, err := m.client.CreateChatCompletion(ctx, request)
		if err == nil {
			m.usage.ModelCalls++
			m.usage.InputTokens += reply.Usage.PromptTokens
			m.usage.OutputTokens += reply.Usage.CompletionTokens
			if len(reply.Choices) == 0 {
				return openai.ChatCompletionMessage{}, failure("gave an empty reply", nil)
			}
			return reply.Choices[0].Message, nil
		}
		if ctx.Err() != nil {
			return openai.ChatCompletionMessage{}, ctx.Err()
		}
		what, mayPass := describe(err)
		if !mayPass || attempt == maxAttempts {
			return openai.ChatCompletionMessage{}, failure(what, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(firstPause << (attempt - 1)):
		}
	}
}

// describe leaves out the endpoint's own words, which may hold its address or a part of the key.
func describe(err error) (what string, mayPass bool) {
	status := 0
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		status = refusal.HTTPStatusCode
	} else if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		status = refusal.HTTPStatusCode
	}
	switch status {
	case 0:
		return "cannot be reached, or is not an OpenAI-compatible one", true
	case http.StatusUnauthorized, http.StatusForbidden:
		return "refused the server's key", false
	case http.StatusNotFound:
		return "does not know the address or the model that the server was given", false
	case http.StatusTooManyRequests:
		return "is over its rate limit", true
	}
	return "answered " + http.StatusText(status), status >= http.StatusInternalServerError
}

func failure(what string, cause error) error {
	failed := problem.New(problem.ModelFailed, "the model's endpoint %s", what).WithHint("Try again, or use explore. If it goes on, tell the server's operator.")
	if refusal, ok := errors.AsType[*openai.APIError](cause); ok && refusal.HTTPStatusCode == http.StatusUnauthorized {
		return failed // Some endpoints quote the key, which must not reach the log.
	}
	return failed.WithCause(cause)
}
