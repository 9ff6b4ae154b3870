"""The routes under api/history. Starlette calls plain functions on threads, so a slow database delays no socket."""

from functools import partial

from starlette.routing import BaseRoute, Route

from procagent_console.web.station import Station

from . import evidence, learning, many_runs, one_run


def routes(station: Station) -> list[BaseRoute]:
    table = [
        ("GET", "/choices", many_runs.choices),
        ("GET", "/runs", many_runs.page),
        ("GET", "/summary", many_runs.summary),
        ("GET", "/export/{name}", many_runs.export),
        ("GET", "/runs/{run}", one_run.show),
        ("PATCH", "/runs/{run}", one_run.amend),
        ("DELETE", "/runs/{run}", one_run.delete),
        ("GET", "/runs/{run}/print", one_run.printable),
        ("GET", "/runs/{run}/frame/{stamp_s:float}", evidence.frame),
        ("GET", "/runs/{run}/media/{name}", evidence.media),
        ("GET", "/learning", learning.overview),
        ("POST", "/learning/{task}/learn", learning.learn),
        ("POST", "/learning/{task}/accept", learning.accept),
        ("POST", "/learning/{task}/go-back", learning.go_back),
        ("GET", "/learning/{task}/job", learning.job),
        ("DELETE", "/learning/{task}/job", learning.cancel),
    ]
    return [Route(path, partial(serve, station), methods=[method]) for method, path, serve in table]
