// npm runs `prepare` both in a fresh clone, where a build would only slow `npm install` down, and when another
// project installs this one from git, where it is the only chance to build. Only the first begins in this folder.
process.exit(process.env.INIT_CWD === process.cwd() ? 0 : 1);
