// The build knows only the wheel's name. Its address depends on where the site is being read.

export function addressWheel(command, link) {
  const address = new URL(link, location).href.replaceAll("$", "%24"); // a shell would expand it
  return command.replace(link.split("/").at(-1), address);
}
