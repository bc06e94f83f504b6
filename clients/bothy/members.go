package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Members lists a project's members.
func (c *Client) Members(ctx context.Context, project string) iter.Seq2[models.Member, error] {
	return items[models.Member](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListMembersRequest(server, project, &models.ListMembersParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// SetMember adds a member, or changes their role. A member keeps their read paths.
func (c *Client) SetMember(ctx context.Context, project, user string, role models.Role) (models.Member, error) {
	return c.setMember(ctx, project, user, models.SetMemberRequest{Role: role})
}

// SetMemberWithin is SetMember, and also replaces the member's read paths. With none, they may read the whole project.
func (c *Client) SetMemberWithin(ctx context.Context, project, user string, role models.Role, readPaths []string) (models.Member, error) {
	return c.setMember(ctx, project, user, models.SetMemberRequest{Role: role, ReadPaths: new(append([]string{}, readPaths...))})
}

func (c *Client) setMember(ctx context.Context, project, user string, request models.SetMemberRequest) (models.Member, error) {
	return fetch[models.Member](ctx, c, call{write: true, resend: true, build: func(server string) (*http.Request, error) {
		return client.NewSetMemberRequest(server, project, user, request)
	}})
}

// RemoveMember removes a member, whose agent tokens for the project stop working.
func (c *Client) RemoveMember(ctx context.Context, project, user string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) {
		return client.NewRemoveMemberRequest(server, project, user)
	})
}
