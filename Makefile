PYTHON ?= python3
BIN := .venv/bin
IN_WORKSPACE := . install/setup.sh &&
PYTEST := $(IN_WORKSPACE) $(BIN)/python -m pytest
# At the lowest priority, no test can starve another's models, which lower their own.
NICE_PYTEST := $(IN_WORKSPACE) nice -n 19 $(BIN)/python -m pytest
# The test processes of one `make test` train their common task once, in this folder.
SHARED := $(CURDIR)/build/test-shared
SHARING := export PROCAGENT_TEST_SHARED="$(SHARED)";
# pip leaves compiling to the first import; without the cache, every import of torch would pay for it.
unexport PYTHONDONTWRITEBYTECODE
export OMP_WAIT_POLICY := PASSIVE
export GOMP_SPINCOUNT := 3000

.PHONY: setup demo test test-suite test-oldest test-long test-install test-soak lint llama-server demo-data clean

setup:
	@$(PYTHON) -m tools.setup

# It waits for neither llama.cpp nor the large models, which are installed in the background.
demo:
	@$(PYTHON) -m tools.setup demo

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(IN_WORKSPACE) $(BIN)/lint-imports

# One file or test: make test TESTS="tests/fsm/model/test_rules.py -k guard"
test: lint test-suite
ifndef TESTS
	$(BIN)/python -m tools.oldest quick
endif

test-suite: llama-server
	@$(PYTHON) -m tools.setup system
	$(BIN)/procagent models --fetch --profile test
ifdef TESTS
	$(PYTEST) $(TESTS)
else
	rm -rf "$(SHARED)"
	$(SHARING) $(NICE_PYTEST) -m "not (realtime or patient or long or install or soak)" -p xdist -n 2 --dist loadfile
	$(SHARING) $(NICE_PYTEST) -m "patient and not long" > build/patient.log 2>&1 & patient=$$!; \
	$(SHARING) $(PYTEST) -m "realtime and not long"; failed=$$?; \
	wait $$patient || failed=1; cat build/patient.log; exit $$failed
endif

test-oldest: setup
	$(BIN)/python -m tools.oldest jetson
	$(BIN)/python -m tools.oldest all

test-long: setup
	@$(PYTHON) -m tools.setup system
	$(PYTEST) -m long

test-install: setup
	$(PYTEST) -m install

test-soak: setup
	$(PYTEST) -m soak -s

llama-server: setup
	@$(PYTHON) -m tools.setup llama-server

# Renders the demo again and trains its proposer on six other takes.
demo-data: setup
	mkdir -p build/takes
	for n in 1 2 3; do \
	  $(BIN)/python -m tools.render build/takes/take_$$n.mp4 --seed $$n && \
	  $(BIN)/python -m tools.render build/takes/take_$$((n + 3)).mp4 --seed $$((n + 3)) --flip-after $$n || exit 1; \
	done
	$(BIN)/python -m tools.render config/demo/rendered_lack.mp4 --seed 100 --flip-after 3
	$(BIN)/procagent train lack_side_table build/takes/*.mp4 --out config/demo/task --profile config/demo/training_profile.yaml --force

clean:
	rm -rf .venv build install log
