//! Interpreters and virtual machines, whose own memory is not the solution's fault.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Runtime {
    pub name: &'static str,
    /// Added to the memory limit. It covers the runtime itself, its larger objects, and the garbage
    /// that it has yet to collect.
    pub allowance_mib: u64,
    /// The names of its executable, in lower case and without a version.
    executables: &'static [&'static str],
}

const fn runtime(
    name: &'static str,
    allowance_mib: u64,
    executables: &'static [&'static str],
) -> Runtime {
    Runtime {
        name,
        allowance_mib,
        executables,
    }
}

const JVM: Runtime = runtime("the JVM", 224, &["java"]);

const RUNTIMES: [Runtime; 11] = [
    runtime("Python", 32, &["python", "platform-python"]),
    runtime("Perl", 32, &["perl"]),
    runtime("Lua", 32, &["lua", "luajit"]),
    runtime("PHP", 64, &["php"]),
    runtime("Ruby", 64, &["ruby"]),
    runtime("Node", 128, &["node", "nodejs"]),
    runtime("Deno", 128, &["deno"]),
    runtime("Bun", 128, &["bun"]),
    runtime("PyPy", 224, &["pypy"]),
    runtime(".NET", 224, &["dotnet", "mono", "mono-sgen"]),
    JVM,
];

impl Runtime {
    /// The runtime that a running process's executable is, such as `/usr/bin/python3.11`.
    pub fn of(executable: &Path) -> Option<Self> {
        let name = executable.file_name()?.to_str()?.to_ascii_lowercase();
        let unversioned = name.split(|symbol: char| symbol.is_ascii_digit()).next()?;
        let unversioned = unversioned.trim_end_matches('-');
        (RUNTIMES.into_iter()).find(|runtime| runtime.executables.contains(&unversioned))
    }
}

/// Every JVM reads options from this variable, however it is started.
const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
/// What a JVM's heap gets on top of the limit. It is a part of the JVM's allowance.
const HEAP_ALLOWANCE: u64 = 32 << 20;

/// The bytes of heap that a JVM gets under a memory limit.
pub fn java_heap(limit: u64) -> u64 {
    limit + HEAP_ALLOWANCE
}

/// Makes any JVM that the command starts collect its garbage early, and exit if its heap is full.
/// Left alone, a JVM sizes its heap by the machine and fills it with garbage, so that its peak says
/// little of the program's need.
pub fn limit_java_heap(command: &mut Command, limit: u64) {
    // Unlike -Xmx, ErgoHeapSizeLimit is a default, which cannot clash with the user's own -Xms.
    let mut options = OsString::from(format!(
        "-XX:+IgnoreUnrecognizedVMOptions -XX:ErgoHeapSizeLimit={} -XX:MaxNewSize=8m \
         -XX:+ExitOnOutOfMemoryError ",
        java_heap(limit)
    ));
    options.extend(std::env::var_os(JAVA_OPTIONS));
    command.env(JAVA_OPTIONS, options);
}

/// Whether a JVM's last words on standard output say that its heap is full.
pub fn is_java_heap_full(stdout: &[u8]) -> bool {
    let causes = ["Java heap space", "GC overhead limit exceeded"];
    causes.iter().any(|cause| {
        let words = format!("java.lang.OutOfMemoryError: {cause}");
        stdout.trim_ascii_end().ends_with(words.as_bytes())
    })
}

/// Drops the line in which a JVM repeats our options.
pub fn without_java_notice(stderr: &[u8]) -> Vec<u8> {
    let notice = format!("Picked up {JAVA_OPTIONS}:");
    let lines = stderr.split_inclusive(|&byte| byte == b'\n');
    let kept = lines.filter(|line| !line.starts_with(notice.as_bytes()));
    kept.flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_is_known_by_its_executable_whatever_its_version() {
        for (path, name) in [
            ("/usr/bin/python3.13t", Some("Python")),
            ("/Library/Python.app/Contents/MacOS/Python", Some("Python")),
            ("/opt/pypy/bin/pypy3.10-c", Some("PyPy")),
            ("/usr/bin/node-22", Some("Node")),
            ("/usr/lib/jvm/17/bin/java", Some("the JVM")),
            ("/home/java/solution", None),
            ("/home/me/node_search", None),
            ("/home/me/1026", None),
        ] {
            let runtime = Runtime::of(Path::new(path));
            assert_eq!(runtime.map(|runtime| runtime.name), name, "{path}");
        }
    }
}
