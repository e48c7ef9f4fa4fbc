"""Names that are as good as a place's own. scripts/make_gazetteer.py writes them into the gazetteer.

A city is shown under the first of its line.
"""

_GROUPS = """
United States, United States of America, USA, US, U.S., U.S.A., America
United Kingdom, UK, U.K., GB, Great Britain, Britain
United Arab Emirates, UAE, Emirates
Netherlands, The Netherlands, Holland, Nederland
Czech Republic, Czechia, Česko
Turkey, Türkiye
South Korea, Korea
Côte d’Ivoire, Ivory Coast
Myanmar, Burma
Macedonia, North Macedonia
Swaziland, Eswatini
Cape Verde, Cabo Verde
Timor-Leste, East Timor
Palestinian Territory, Palestine
Bosnia and Herzegovina, Bosnia
Falkland Islands, Falklands, Malvinas
Faroe Islands, Faroes
Vatican City, Vatican
Macao, Macau
New Zealand, NZ, Aotearoa
Austria, Österreich
Belgium, België, Belgique
Brazil, Brasil
Croatia, Hrvatska
Denmark, Danmark
Finland, Suomi
Germany, Deutschland
Hungary, Magyarország
Italy, Italia
Norway, Norge
Poland, Polska
Spain, España
Sweden, Sverige
Switzerland, Schweiz, Suisse
New York City, New York, NYC
Los Angeles, LA
San Francisco, SF
Athens, Athina
Antwerp, Antwerpen
Bruges, Brugge
Ghent, Gent
Brussels, Bruxelles, Brussel
Cologne, Köln
Copenhagen, København
Florence, Firenze
Geneva, Genève
Gothenburg, Göteborg
Kyiv, Kiev
Lisbon, Lisboa
Milan, Milano
Munich, München
Naples, Napoli
Nuremberg, Nürnberg
Prague, Praha
Rhodes, Ródos
Rome, Roma
Seville, Sevilla
The Hague, Den Haag
Turin, Torino
Venice, Venezia
Vienna, Wien
Warsaw, Warszawa
Andalusia, Andalucía
Bavaria, Bayern
Brittany, Bretagne
Catalonia, Catalunya
Lazio, Latium
Mallorca, Majorca
Menorca, Minorca
Provence-Alpes-Côte d'Azur, Provence
Sardinia, Sardegna
Sicily, Sicilia
Tuscany, Toscana
"""

_GROUP_OF = {name: names for line in _GROUPS.splitlines() for names in [line.split(", ")] for name in names}


def names_for(place: str) -> list[str]:
    names = _GROUP_OF.get(place, [place])
    return [*names, *(name.replace("Saint ", "St ") for name in names if "Saint " in name)]


_STATES = """AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut,
DE Delaware, DC District of Columbia, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana,
IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan,
MN Minnesota, MS Mississippi, MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire,
NJ New Jersey, NM New Mexico, NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma,
OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas,
UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming, AB Alberta,
BC British Columbia, MB Manitoba, NB New Brunswick, NS Nova Scotia, ON Ontario, QC Quebec, SK Saskatchewan,
NSW New South Wales, QLD Queensland, SA South Australia, TAS Tasmania, VIC Victoria, WA Western Australia"""

# As written after a town's name. Alone they are other words, so search does not know them.
STATE_CODES = {name: code for entry in _STATES.split(",") for code, name in [entry.split(maxsplit=1)]}
