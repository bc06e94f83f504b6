package server_test

import (
	"net/http"
	"testing"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestARevokedRunDoesNotComeBackWithAnUndeletedProject(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	owner := server.Admin().CreateUser("olga")
	owner.CreateProject("acme")
	revoked := owner.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "analyst", Run: "r1"})
	kept := owner.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "analyst", Run: "r2"})
	project := harness.Decode[models.Project](owner.Do("GET", "/projects/acme", nil))
	owner.Do("DELETE", "/projects/acme", nil).Want(http.StatusNoContent)
	server.Admin().CreateUser("stranger").Do("GET", "/projects/"+project.ID+"/tokens", nil).Want(http.StatusNotFound)

	harness.NewSandbox(t, owner).Run("bothy", "token", "revoke", "--run", "r1")
	owner.Do("POST", "/projects/acme/undelete", nil).Want(http.StatusOK)
	server.As(revoked.Token).Do("GET", "/me", nil).Want(http.StatusUnauthorized)
	server.As(kept.Token).Do("GET", "/me", nil).Want(http.StatusOK)
}
