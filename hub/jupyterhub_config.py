"""JupyterHub for one class on one Linux machine. docs/deployment.md says how to start it."""

import os
import sys

c = get_config()  # noqa: F821 - JupyterHub provides it

# Loopback only, since passwords must not cross a network unencrypted. To serve a class, put an
# HTTPS proxy in front, or use these three lines instead:
#   c.JupyterHub.bind_url = "https://:443"
#   c.JupyterHub.ssl_cert = "/path/to/fullchain.pem"
#   c.JupyterHub.ssl_key = "/path/to/privkey.pem"
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Students log in with their Unix passwords, and only members of this group may.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"kmeans"}
c.Authenticator.allow_existing_users = False

# The hub, its proxy and the students' servers all come from the environment that runs this file.
os.environ["PATH"] = f"{sys.prefix}/bin:{os.environ['PATH']}"
c.Spawner.env_keep = ["PATH", "LANG"]

# Each server runs as its student, who gets a private copy of the course.
c.JupyterHub.spawner_class = "localprocess"
START = """
import os, sys, tempfile
os.umask(0o077)
os.system("kmeans-lab copy kmeans-course")  # For a course of your own, add --from /its/folder
sys.modules["rfc3987_syntax"] = None  # an optional grammar: a second and 15 MB for each student
from jupyterhub.singleuser import main
with tempfile.TemporaryDirectory() as sockets:  # a long home path would not fit a socket's name
    os.environ["JUPYTER_RUNTIME_DIR"] = sockets
    main()
"""
c.Spawner.cmd = [sys.executable, "-I", "-c", START]
c.Spawner.default_url = "/lab/tree/kmeans-course/00_start_here.ipynb"
c.Spawner.args = [
    # Any user of the machine could listen to a kernel's output on a TCP port.
    "--KernelManager.transport=ipc",
    # Each lesson has its own kernel. Free it ten minutes after its tab is closed.
    "--MappingKernelManager.cull_idle_timeout=600",
    "--LanguageServerManager.autodetect=False",  # the search would slow every login
]
# The class shares the cores and the memory, so no kernel keeps a pool of either for its threads.
c.Spawner.environment = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}

# A whole class logs in within the same minute.
c.Spawner.http_timeout = 300
c.Spawner.start_timeout = 300
