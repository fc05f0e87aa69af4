name: Ignatius and the Princess
uuid: 9938450b-9ba4-42d0-bbca-0b55d91dbd18
source: HDU Online Judge, problem 1026, retold
source_url: https://acm.hdu.edu.cn/showproblem.php?pid=1026
license: permission
rights_owner: The Ignatius project
validation: custom
limits:
  memory: 256
