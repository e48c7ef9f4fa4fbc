"""The names that people type for a place, beside the one that the gazetteer gives it."""

# Where the gazetteer's own is an official name that nobody says.
COUNTRY_NAMES = {
    "CD": "DR Congo",
    "KP": "North Korea",
    "KR": "South Korea",
    "LA": "Laos",
    "RU": "Russia",
    "SY": "Syria",
    "VA": "Vatican City",
    "VG": "British Virgin Islands",
    "VI": "US Virgin Islands",
}

_GROUPS = """
United States, United States of America, USA, US, U.S., U.S.A., America
United Kingdom, UK, U.K., GB, Great Britain, Britain
United Arab Emirates, UAE, Emirates
Netherlands, The Netherlands, Holland, Nederland
Czech Republic, Czechia, Česko
Turkey, Türkiye
South Korea, Korea
Cote d'Ivoire, Ivory Coast
Myanmar, Burma
Macedonia, North Macedonia
Swaziland, Eswatini
Cape Verde, Cabo Verde
Timor-Leste, East Timor
Palestinian Territory, Palestine
Libyan Arab Jamahiriya, Libya
Brunei Darussalam, Brunei
Bosnia and Herzegovina, Bosnia
Falkland Islands (Malvinas), Falkland Islands, Falklands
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
Washington, Washington DC
Athens, Athina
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
Sardinia, Sardegna
Sicily, Sicilia
Tuscany, Toscana
"""

_GROUP_OF = {name: names for line in _GROUPS.splitlines() for names in [line.split(", ")] for name in names}


def names_for(place: str) -> list[str]:
    names = _GROUP_OF.get(place, [place])
    return [*names, *(name.replace("Saint ", "St ") for name in names if "Saint " in name)]
