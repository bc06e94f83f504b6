package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// CreateSignInLink makes a link that signs a browser in as the user, once.
func (c *Client) CreateSignInLink(ctx context.Context, user string) (models.OneTimeLink, error) {
	return change[models.OneTimeLink](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateSignInLinkRequest(server, user)
	})
}

// Invitations lists a project's open invitations, for an owner.
func (c *Client) Invitations(ctx context.Context, project string) iter.Seq2[models.Invitation, error] {
	return items[models.Invitation](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListInvitationsRequest(server, project, &models.ListInvitationsParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// CreateInvitation makes a link with which one person joins a project.
func (c *Client) CreateInvitation(ctx context.Context, project string, invitation models.CreateInvitationRequest) (models.OneTimeLink, error) {
	return change[models.OneTimeLink](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateInvitationRequest(server, project, invitation)
	})
}

// RevokeInvitation withdraws an invitation.
func (c *Client) RevokeInvitation(ctx context.Context, project, id string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) {
		return client.NewRevokeInvitationRequest(server, project, id)
	})
}

// AcceptInvitation makes the token's user a member of the project that the code is for.
func (c *Client) AcceptInvitation(ctx context.Context, code string) (models.Project, error) {
	return change[models.Project](ctx, c, func(server string) (*http.Request, error) {
		return client.NewAcceptInvitationRequest(server, models.AcceptInvitationRequest{Code: code})
	})
}
