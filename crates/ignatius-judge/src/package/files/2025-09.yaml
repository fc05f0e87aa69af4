problem_format_version: 2025-09
type: pass-fail
name:
  en: Ignatius and the Princess
uuid: 9938450b-9ba4-42d0-bbca-0b55d91dbd18
source:
  name: HDU Online Judge, problem 1026, retold
  url: https://acm.hdu.edu.cn/showproblem.php?pid=1026
license: permission
rights_owner: The Ignatius project
limits:
  time_limit: 1.0
  memory: 256
