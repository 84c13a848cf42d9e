import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { decode, encodingOf } from '../../../shared/documents/decode.ts';
import { textOfFile } from './read-file.ts';

const SENTENCE = 'The tenant shall pay the rent and the deposit to the landlord in the café of the building';

it.each([
  ['utf8', false],
  ['utf8', true],
  ['utf16le', true],
  ['utf16le', false],
  ['utf16be', true],
  ['utf32le', true],
  ['windows-1252', false],
])('reads text in %s (byte order mark: %s)', async (encoding, addBOM) => {
  expect(await textOfFile(iconv.encode(`${SENTENCE}\r\n`, encoding, { addBOM }))).toBe(SENTENCE);
});

it.each([
  ['windows-1250', 'Umowa została zawarta między stronami, które zgodziły się na wszystkie jej warunki.'],
  ['windows-1251', 'Арендатор обязан вносить плату за помещение каждый месяц.'],
  ['koi8-r', 'Арендатор обязан вносить плату за помещение каждый месяц.'],
  ['windows-1253', 'Ο ενοικιαστής πληρώνει το ενοίκιο στην αρχή κάθε μήνα.'],
  ['windows-874', 'ผู้เช่าต้องชำระค่าเช่าทุกเดือนตามสัญญาที่ได้ตกลงกันไว้'],
  ['shift_jis', '借主は毎月の家賃を月末までに支払わなければなりません。'],
  ['gbk', '承租人应当在每个月的月底之前支付房屋的租金。'],
  ['big5', '承租人應當在每個月的月底之前支付房屋的租金。'],
  ['euc-kr', '임차인은 매월 말일까지 임대료를 지급하여야 합니다.'],
])('reads text in %s', async (encoding, sentence) => {
  expect(await textOfFile(iconv.encode(sentence, encoding))).toBe(sentence);
});

it('reads an accent that comes after a long run of ASCII', async () => {
  expect(await textOfFile(`${'The rent is due.\n'.repeat(20_000)}café`)).toMatch(/café$/);
});

it('reads text with a stray zero byte', async () => {
  expect(await textOfFile(`${SENTENCE}\0`)).toContain('café');
});

it.each([
  ['utf8', 'Zürich'],
  ['windows-1252', 'Zürich'],
  ['windows-1250', 'Łódź'],
  ['windows-1251', 'Москва'],
])('reads a table in %s whose only special word is %s', async (encoding, city) => {
  expect(await textOfFile(iconv.encode(`City,Rent\n${city},900\nOslo,950`, encoding), 'rents.csv')).toContain(city);
});

it.each([
  ['es-ES', 'cp1252', 'Ibáñez'],
  ['en-GB', 'cp1252', '£35'],
  ['cs', 'cp1250', 'Plzeň'],
  ['tr-TR', 'cp1254', 'Muğla'],
  ['lt', 'cp1257', 'Klaipėda'],
  ['sr-Latn', 'cp1250', 'Niš Čačak'],
  ['sr', 'cp1251', 'Ниш'],
  ['he', 'cp1255', 'חיפה'],
  ['ja', 'cp932', '京都'],
  ['zh-TW', 'big5', '高雄'],
  ['pl', 'utf8', 'Muñoz'],
  ['pl', 'utf16', 'Muñoz'],
])('reads a table from a sender of %s in %s, whose only special word is %s', (language, encoding, word) => {
  for (const others of ['', `2,Oslo,${SENTENCE.replace('é', 'e')}\n`.repeat(50)]) {
    const text = `id,name,note\n1,${word},none\n${others}`;
    const bytes = iconv.encode(text, encoding);
    expect(decode(bytes, encodingOf(bytes, { language }))).toBe(text);
  }
});

it.each([
  ['cp1251', 'Арендатор обязан вносить плату за помещение каждый месяц.'],
  ['cp1250', 'Umowa została zawarta między stronami, które zgodziły się na wszystkie jej warunki.'],
  ['cp932', '借主は毎月の家賃を月末までに支払わなければなりません。'],
  ['utf-8', 'Nothing but ASCII.'],
])('knows prose in %s from an English sender', (encoding, sentence) => {
  expect(encodingOf(iconv.encode(sentence, encoding), { language: 'en-US' })).toBe(encoding);
});

it.each([
  ['cp1250', 'Łódź Kraków Wałęsa Gdańsk Żak Wiśniewski Dąbrowski Poznań Śląsk'],
  ['cp1254', 'İstanbul Yılmaz Şahin Çelik Öztürk Doğan Iğdır Muğla Aydın'],
  ['cp1253', 'Αθήνα Πάτρα Βόλος Χανιά'],
  ['cp1252', 'Peña Brown '.repeat(20)],
  ['cp1252', '£35'],
])('reads a table in %s from an English sender: %s', (encoding, words) => {
  const rows = words.split(' ').map((word, index) => `${index},${word},Lamp,${index * 31.5}`);
  expect(encodingOf(iconv.encode(`id,name,item,amount\n${rows.join('\n')}`, encoding), { language: 'en' })).toBe(
    encoding,
  );
});

it('knows French prose from a Russian sender', () => {
  const sentence = 'Le locataire paiera le loyer à la fin de chaque mois, dès réception de la quittance, même en été.';
  expect(encodingOf(iconv.encode(sentence, 'cp1252'), { language: 'ru' })).toBe('cp1252');
});
