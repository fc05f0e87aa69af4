# Lints all the Python and JavaScript, tests too, and checks the JavaScript's types. The parts that
# install the Python code's dependencies run mypy.
source .ci/needs.sh

need_pip ruff
ruff check .
ruff format --check .

command -v npm >/dev/null || need_apt npm
npm ci --prefix .ci/js --silent --no-audit --no-fund
export PATH=$root/.ci/js/node_modules/.bin:$PATH
git ls-files -z '*.js' '*.mjs' | xargs -0 eslint --config .ci/js/eslint.config.js --max-warnings 0
git ls-files -z '*tsconfig.json' | xargs -0 -n 1 tsc --project
