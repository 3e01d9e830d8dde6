from urllib.parse import parse_qs, urlsplit

import pytest

from kmeans_teacher.cli import main
from kmeans_teacher.course.links import parse_repository

OPEN = "?urlpath=lab%2Ftree%2Fnotebooks%2F00_start_here.ipynb"


@pytest.mark.parametrize(
    ("address", "source"),
    [
        ("https://github.com/OWNER/NAME", "gh/OWNER/NAME/HEAD"),
        (" https://www.GitHub.com/OWNER/NAME.git/ ", "gh/OWNER/NAME/HEAD"),
        ("github.com/OWNER/NAME?tab=readme#top", "gh/OWNER/NAME/HEAD"),
        ("git@github.com:OWNER/NAME.git", "gh/OWNER/NAME/HEAD"),
        ("ssh://git@github.com:22/OWNER/NAME.git", "gh/OWNER/NAME/HEAD"),
        ("https://github.com/OWNER/NAME/tree/spring", "gh/OWNER/NAME/spring"),
        ("https://gitlab.com/GROUP/SUB/NAME/-/tree/v1", "gl/GROUP%2FSUB%2FNAME/v1"),
        ("https://git.example.edu/NAME.git", "git/https%3A%2F%2Fgit.example.edu%2FNAME.git/HEAD"),
    ],
)
def test_an_address_as_people_copy_it_gives_the_binder_link(address, source):
    assert parse_repository(address).binder_link() == f"https://mybinder.org/v2/{source}{OPEN}"


@pytest.mark.parametrize("hub", ["example.edu/jhub/", "https://example.edu/jhub/user/me/lab"])
def test_the_hub_link_opens_the_first_lesson_where_it_is_pulled(hub):
    link = urlsplit(parse_repository("https://git.example.edu/NAME.git", "a/b").hub_link(hub))
    assert link[:3] == ("https", "example.edu", "/jhub/hub/user-redirect/git-pull")
    assert parse_qs(link.query) == {
        "repo": ["https://git.example.edu/NAME.git"],
        "branch": ["a/b"],
        "targetpath": ["NAME"],
        "urlpath": ["lab/tree/NAME/notebooks/00_start_here.ipynb"],
    }


def test_the_command_prints_all_three_and_no_password(capsys):
    assert main(["link", "https://me:s3cret@git.example.edu/NAME"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("mybinder.org/v2/git/") == 2
    assert "badge_logo.svg" in printed
    assert "git-pull?" in printed
    assert "s3cret" not in printed


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("", "not a web address"),
        ("OWNER/NAME", "not a web address"),
        ("../kmeans_lab", "not a web address"),
        ("C:\\course", "not a web address"),
        ("file:///srv/course", "not a web address"),
        ("https://github.com/OWNER", "names no repository"),
        ("https://github.com/OWNER/NAME/tree/main/notebooks", "--branch"),
    ],
)
def test_a_bad_address_is_one_plain_line(address, cause, capsys):
    assert main(["link", address]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("path", "site"),
    [("Owner/NAME", "owner.github.io/NAME/"), ("me/me.github.io", "me.github.io/")],
)
def test_a_repository_on_github_also_gets_its_site_and_colab(path, site, capsys):
    assert main(["link", f"https://github.com/{path}"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert f"https://{site}" in lines
    assert (
        f"https://colab.research.google.com/github/{path}/blob/colab/00_start_here.ipynb" in lines
    )
