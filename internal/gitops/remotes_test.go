package gitops

import "testing"

func TestOneRepositoryHasOneNormalURL(t *testing.T) {
	for _, url := range []string{
		"https://example.com/team/repo", "https://user:token@Example.com/Team/repo.git/", "git@example.com:team/repo.git",
		"ssh://git@example.com:2222/team/repo", "ssh://git@example.com/team/repo.git", "example.com:/team/repo",
	} {
		if got := normalURL(url); got != "example.com/team/repo" {
			t.Errorf("%s: got %s", url, got)
		}
	}
}
