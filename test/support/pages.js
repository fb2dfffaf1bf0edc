/** A page, and all that it says in the console. */
export async function watchedPage(browser, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  const complaints = [];
  page.on('console', (message) => message.type() !== 'debug' && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  return { page, complaints };
}
